{{ config(materialized='ephemeral') }}

select * from {{ source('derived', 'text_conclusions') }}
