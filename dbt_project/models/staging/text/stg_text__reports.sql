{{ config(materialized='ephemeral') }}

-- One report's conclusions may differ from another's where their passages do not.
select *, md5(text || coalesce(conclusions::varchar || verdicts::varchar, '')) as text_hash
from {{ source('landing', 'reports') }}
