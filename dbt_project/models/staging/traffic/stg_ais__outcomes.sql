{{ config(materialized='ephemeral') }}

select * from {{ source('derived', 'ais_outcomes') }}
