select * from {{ ref('fct_deliveries') }} where records != loaded + merged + rejected
