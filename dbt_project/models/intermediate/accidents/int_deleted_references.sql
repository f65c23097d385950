with listings as (
    select distinct source, reference, release_no from {{ ref('int_accident_records') }}
),

dated as (
    select source, reference, min(release_no) as first_release, max(release_no) as last_release,
        arg_max(occurred_on, record_no) as occurred_on
    from {{ ref('int_accident_records') }}
    group by source, reference
),

-- The days that each file covers. GISIS's unknown date and dates after the release would stretch them.
files as (
    select source, release_no, delivery, file_name, min(occurred_on) as first_day, max(occurred_on) as last_day
    from {{ ref('int_accident_records') }}
    where occurred_on > date '1900-01-01' and occurred_on <= released + 1
    group by all
),

expected as (
    select files.*, dated.reference, dated.last_release, listings.reference is null as is_absent
    from files
    inner join dated
        on files.source = dated.source
        and dated.first_release < files.release_no
        and dated.occurred_on between files.first_day and files.last_day
    left join listings
        on files.source = listings.source and files.release_no = listings.release_no and dated.reference = listings.reference
),

-- A file that lacks many earlier references is a selection, such as the very serious or the newly reported ones.
complete as (
    select * from expected
    window file as (partition by delivery)
    qualify count(*) filter (is_absent) over file <= least(greatest(2, 0.1 * count(*) over file), 0.5 * count(*) over file)
)

select source, reference, first(file_name order by release_no, delivery) as absent_from
from complete
where last_release < release_no
group by all
