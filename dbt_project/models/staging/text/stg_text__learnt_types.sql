{{ config(materialized='ephemeral') }}

select * from {{ source('derived', 'learnt_types') }}
