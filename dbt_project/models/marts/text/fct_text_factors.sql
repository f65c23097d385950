with stated as (
    select * from {{ ref('int_texts') }} inner join {{ ref('stg_text__factors') }} using (text_hash)
)

select document_id, accident_id, source, reference, factor, state, sentence
from stated
-- A board's denial outranks a narrative, though not another board.
qualify state = 'not_cited' or conclusions is not null
    or not bool_or(is_ruled_out and conclusions is not null) over (partition by document_id, factor)
order by all
