with latest as (
    select
        source,
        reference,
        max(record_no) as record_no,
        max(release_no) as release_no,
        count(narrative) > 0 as has_narrative
    from {{ ref('int_accident_records') }}
    group by all
),

-- The analyst's date and position count here already, since they decide which references are one accident.
corrected as (
    select source, reference, field, value
    from (
        select source, reference, field, value, 0 as line from {{ ref('int_reference_values') }} where slot = 'accident'
        union all
        select source, reference, field, value, line from {{ ref('int_analyst_lines') }} where reference is not null
    )
    qualify row_number() over (partition by source, reference, field order by line desc) = 1
),

known as (
    select
        source,
        reference,
        {{ columns_from_values({
            'occurred_on': 'date', 'occurred_month': 'date', 'occurred_year': 'integer', 'latitude': 'double',
            'longitude': 'double', 'accident_type': 'varchar', 'severity': 'varchar', 'total_loss': 'varchar',
        }) }}
    from corrected
    group by source, reference
)

select
    -- The lowest number leads a merged accident: GISIS before other sources, then the latest release. Deleted ones go last.
    row_number() over (order by absent_from is not null, source != 'gisis', source, release_no desc, reference) as reference_no,
    source,
    reference,
    record_no,
    occurred_on,
    date_trunc('month', coalesce(occurred_on, occurred_month))::date as occurred_month,
    latitude,
    longitude,
    accident_type,
    -- GISIS has not recorded total losses since 2020.
    (total_loss = 'yes' or (severity = 'very_serious' and accident_type in ('sinking', 'capsizing'))) is true as is_loss,
    has_narrative or coalesce(known.occurred_on, known.occurred_month) is not null or occurred_year is not null
    or latitude is not null or coalesce(accident_type, severity) is not null as is_usable
from latest
left join known using (source, reference)
left join {{ ref('int_deleted_references') }} using (source, reference)
