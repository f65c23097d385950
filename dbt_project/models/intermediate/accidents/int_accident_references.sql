select accident_id, source, reference, reference_no, record_no, merge_rule
from {{ ref('int_reference_groups') }}
where reject_reason is null
