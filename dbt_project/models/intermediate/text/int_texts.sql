select
    accident_id as document_id,
    accident_id,
    narratives.source,
    accidents.reference,
    accidents.occurred_on,
    narrative as text,
    md5(narrative) as text_hash,
    null::varchar[] as conclusions,
    null::varchar[] as verdicts
from {{ ref('int_accident_narratives') }} as narratives
inner join {{ ref('int_accidents') }} as accidents using (accident_id)
where narrative is not null

union

select coalesce(accident_id, 'report:' || md5(text)), accident_id, 'reports', file_name, occurred_on, text, text_hash, conclusions, verdicts
from {{ ref('fct_reports') }}
inner join {{ ref('stg_text__reports') }} using (delivery)
where copy_of is null and text is not null
