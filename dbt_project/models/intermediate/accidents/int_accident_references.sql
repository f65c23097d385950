select
    accident_id,
    source,
    reference,
    reference_no,
    record_no,
    merge_rule,
    absent_from,
    absent_from is not null and bool_or(absent_from is null) over (partition by accident_id) as is_superseded
from {{ ref('int_reference_groups') }}
left join {{ ref('int_deleted_references') }} using (source, reference)
where reject_reason is null
