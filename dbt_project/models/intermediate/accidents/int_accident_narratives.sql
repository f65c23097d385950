with latest as (
    select source, reference, arg_max(narrative, record_no) as narrative
    from {{ ref('int_accident_records') }}
    where narrative is not null
    group by all
),

-- Merged references often hold the same text, which must count once.
texts as (
    select accident_id, narrative, arg_min(source, reference_no) as source, min(reference_no) as reference_no
    from latest
    inner join {{ ref('int_accident_references') }} using (source, reference)
    where not is_superseded
    group by all
)

select accident_id, source, string_agg(narrative, chr(10) || chr(10) order by reference_no) as narrative
from texts
group by all
