{{ config(materialized='ephemeral') }}

select * from {{ source('derived', 'variables') }}
