select source, reference, accident_id, merge_rule
from {{ ref('int_accident_references') }}
order by source, reference
