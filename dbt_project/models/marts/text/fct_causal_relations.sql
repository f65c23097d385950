select document_id, accident_id, source, reference, occurred_on, sentence, cause, effect, cue, cause_node, effect_node, hedged
from {{ ref('int_texts') }}
inner join {{ source('derived', 'text_relations') }} using (text_hash)
-- Reports state their findings twice, and a narrative may quote them.
qualify row_number() over (
    partition by document_id, sentence, cause, effect, cause_node, effect_node order by source, reference, cue, hedged
) = 1
order by all
