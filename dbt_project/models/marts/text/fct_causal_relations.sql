{#- Letters alone, because two extractions of one sentence differ in their spaces and numbers. -#}
{%- set letters = "regexp_replace(lower(%s), '[^a-z]', '', 'g')" -%}

with stated as (
    select *, {{ letters | format('sentence') }} as statement, {{ letters | format("cause || 'x' || effect") }} as ends
    from {{ ref('int_texts') }}
    inner join {{ ref('stg_text__relations') }} using (text_hash)
),

-- A statement that several documents repeat belongs to one. But two accidents may each be told in the same few words.
owned as (
    select * from stated
    qualify dense_rank() over (partition by statement order by accident_id is null, occurred_on, document_id) = 1
        or (accident_id is not null and length(statement) < 80)
)

select document_id, accident_id, source, reference, occurred_on, sentence, cause, effect, cue, cause_node, effect_node, hedged
from owned
-- Reports state their findings twice, and a narrative may quote them.
qualify row_number() over (
    partition by document_id, ends, cause_node, effect_node order by length(sentence), source, reference, sentence, cue, hedged
) = 1
order by all
