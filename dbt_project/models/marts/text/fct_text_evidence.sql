select document_id, accident_id, source, reference, position, factor, role, sentence, words, words_start, words_end, hedged
from {{ ref('int_texts') }}
inner join {{ ref('stg_text__evidence') }} using (text_hash)
order by all
