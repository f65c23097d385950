with texts as (
    select accident_id as document_id, accident_id, narratives.source, accidents.reference, accidents.occurred_on, narrative as text
    from {{ ref('int_accident_narratives') }} as narratives
    inner join {{ ref('int_accidents') }} as accidents using (accident_id)

    union

    select coalesce(accident_id, 'report:' || md5(text)), accident_id, 'reports', file_name, occurred_on, text
    from {{ ref('fct_reports') }}
    inner join {{ source('landing', 'reports') }} using (delivery)
    where copy_of is null
)

select *, md5(text) as text_hash
from texts
where text is not null
