select distinct document_id, accident_id, occurred_on, unnest(nodes) as node
from {{ ref('int_texts') }}
inner join {{ ref('stg_text__findings') }} using (text_hash)
order by all
