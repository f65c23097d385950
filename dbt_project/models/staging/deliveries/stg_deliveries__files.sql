{{ config(materialized='ephemeral') }}

select * from {{ source('landing', 'deliveries') }}
