{{ config(materialized='ephemeral') }}

select * from {{ source('landing', 'accident_record_ships') }}
