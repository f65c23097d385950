select accident_id, delivery, file_name, position, kind, statement, factors
from {{ ref('fct_reports') }}
inner join {{ ref('stg_text__reports') }} using (delivery)
inner join {{ ref('stg_text__conclusions') }} using (text_hash)
where copy_of is null
order by all
