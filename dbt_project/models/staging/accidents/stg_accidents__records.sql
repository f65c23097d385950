{{ config(materialized='ephemeral') }}

select * from {{ source('landing', 'accident_records') }}
