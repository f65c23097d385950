{{ config(materialized='ephemeral') }}

select * from {{ source('derived', 'user_vocabulary') }}
