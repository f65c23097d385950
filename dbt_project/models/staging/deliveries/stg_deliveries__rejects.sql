{{ config(materialized='ephemeral') }}

select * from {{ source('landing', 'rejects') }}
