with reports as (
    select
        reports.*,
        deliveries.file_name,
        -- A scan has no text, so its file name is all that can link it.
        regexp_replace(deliveries.file_name, '\.\w+$', '') as file_stem,
        lower(file_stem || ' ' || reports.particulars) as heading
    from {{ source('landing', 'reports') }} as reports
    inner join {{ source('landing', 'deliveries') }} as deliveries using (delivery)
),

written_references as (
    select delivery, unnest(regexp_extract_all(heading, '[a-z0-9]+') || regexp_extract_all(heading, '[a-z0-9][a-z0-9/_-]*[a-z0-9]')) as word
    from reports
),

by_reference as (
    select written.delivery, known.accident_id, 'reference' as link_method, 1 as strength, 0 as days_apart
    from written_references as written
    inner join {{ ref('int_accident_references') }} as known on written.word = lower(known.reference)
    -- A short or bare number in a report is a year, a tonnage or a page far more often than a reference.
    where length(written.word) >= 5 and regexp_matches(written.word, '[0-9]') and regexp_matches(written.word, '[^0-9]')
),

-- A day either way allows for a report in UTC and a record in local time.
near_dates as (
    select delivery, heading, imo_numbers, written + shift as occurred_on, abs(shift) as days_apart
    from reports, unnest(dates) as days (written), unnest([-1, 0, 1]) as shifts (shift)
),

by_ship as (
    select
        near_dates.delivery,
        accidents.accident_id,
        if(list_contains(near_dates.imo_numbers, ships.imo), 'imo_and_date', 'name_and_date') as link_method,
        if(link_method = 'imo_and_date', 2, 3) as strength,
        near_dates.days_apart
    from near_dates
    inner join {{ ref('int_accidents') }} as accidents using (occurred_on)
    inner join {{ ref('int_accident_ships') }} as ships using (accident_id)
    where list_contains(near_dates.imo_numbers, ships.imo)
        or (
            length(ships.name) >= 3
            and lower(ships.name) not in ('unknown', 'unnamed', 'fishing vessel', 'fishing boat', 'barge', 'tug', 'yacht')
            and contains(' ' || {{ plain_words('near_dates.heading') }} || ' ', ' ' || {{ plain_words('ships.name') }} || ' ')
        )
),

best as (
    select * from (select * from by_reference union all select * from by_ship)
    qualify rank() over (partition by delivery order by strength, days_apart) = 1
),

links as (
    select
        delivery,
        count(distinct accident_id) as candidates,
        if(candidates = 1, min(accident_id), null) as accident_id,
        if(candidates = 1, min(link_method), 'ambiguous') as link_method
    from best
    group by delivery
),

-- Letters alone, because two extractions of one report differ in their spaces, hyphens and numbers.
sentences as (
    select distinct delivery, regexp_replace(lower(sentence), '[^a-z]', '', 'g') as letters
    from reports, unnest(string_split(text, '.')) as parts (sentence)
    where length(letters) >= 40
),

ranked as (
    select
        delivery,
        file_name,
        accident_id,
        count(*) as sentence_count,
        row_number() over (order by accident_id is null, sentence_count desc, file_name, delivery) as precedence
    from sentences
    inner join reports using (delivery)
    left join links using (delivery)
    group by delivery, file_name, accident_id
),

-- Linked reports on one accident are one document already.
repeats as (
    select later.delivery, earlier.file_name, earlier.precedence
    from sentences as own
    inner join sentences as other using (letters)
    inner join ranked as later on own.delivery = later.delivery
    inner join ranked as earlier on other.delivery = earlier.delivery
    where later.accident_id is null and earlier.precedence < later.precedence
    group by later.delivery, later.sentence_count, earlier.file_name, earlier.precedence
    having count(*) >= greatest(10, later.sentence_count * 2 / 3)
)

select
    reports.delivery,
    reports.file_name,
    links.accident_id,
    coalesce(links.link_method, 'unlinked') as link_method,
    coalesce(accidents.occurred_on, reports.dates[1]) as occurred_on,
    reports.unread,
    (select arg_min(file_name, precedence) from repeats where repeats.delivery = reports.delivery) as copy_of
from reports
left join links using (delivery)
left join {{ ref('int_accidents') }} as accidents using (accident_id)
