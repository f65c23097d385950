{{ config(materialized='ephemeral') }}

select * from {{ source('landing', 'ais_deliveries') }}
