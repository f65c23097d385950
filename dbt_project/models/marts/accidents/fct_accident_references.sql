select source, reference, accident_id, merge_rule, absent_from is not null as is_deleted
from {{ ref('int_accident_references') }}
order by source, reference
