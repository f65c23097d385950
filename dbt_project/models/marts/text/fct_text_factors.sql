select document_id, accident_id, source, reference, factor, state, sentence
from {{ ref('int_texts') }}
inner join {{ source('derived', 'text_factors') }} using (text_hash)
order by all
