{{ config(materialized='ephemeral') }}

select * from {{ source('derived', 'accident_weather') }}
