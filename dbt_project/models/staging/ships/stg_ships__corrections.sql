{{ config(materialized='ephemeral') }}

select * from {{ source('landing', 'ship_corrections') }}
