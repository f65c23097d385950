select * from {{ source('derived', 'variables') }}
