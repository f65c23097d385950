{#- "O YANG No. 70 (DTBP9)" is "Oyang 70". -#}
{%- set plain_name -%}
    {{ name_key("regexp_replace(regexp_replace(name, '[(,].*', ''), '(?i)\\bno\\b', '')") }}
{%- endset -%}

with reports as (
    select reports.*, deliveries.file_name
    from {{ ref('stg_text__reports') }} as reports
    inner join {{ ref('stg_deliveries__files') }} as deliveries using (delivery)
),

-- The file's name comes first, so that a user can force a link. It is also all that can link a scan.
headings as (
    select delivery, lower(regexp_replace(file_name, '\.\w+$', '')) as heading, 0 as strength from reports
    union all
    select delivery, lower(particulars), 1 from reports
),

written_references as (
    select delivery, strength, unnest(regexp_extract_all(heading, pattern)) as word
    from headings, unnest(['[a-z0-9]+', '[a-z0-9][a-z0-9/_-]*[a-z0-9]', '[0-9]+[/_-][0-9]+']) as patterns (pattern)
),

by_reference as (
    select written.delivery, known.accident_id, 'reference' as link_method, written.strength, 0 as days_apart
    from written_references as written
    inner join {{ ref('int_accident_references') }} as known on written.word = lower(known.reference)
    -- A short or bare number in a report is a year, a tonnage or a page far more often than a reference.
    where length(written.word) >= 5 and regexp_matches(written.word, '[0-9]') and regexp_matches(written.word, '[^0-9]')
),

-- A day either way allows for a report in UTC and a record in local time.
ships_near_date as (
    select reports.delivery, reports.imo_numbers, accident_id, ships.imo, ships.name, abs(shift) as days_apart
    from reports, unnest(dates) as days (written), unnest([-1, 0, 1]) as shifts (shift)
    inner join {{ ref('int_accidents') }} as accidents on accidents.occurred_on = written + shift
    inner join {{ ref('int_accident_ships') }} as ships using (accident_id)
),

written_names as (
    select distinct delivery, {{ plain_name }} as name_key
    from reports, unnest(names) as written (name)
),

by_ship as (
    select delivery, accident_id, 'imo_and_date' as link_method, 2 as strength, days_apart
    from ships_near_date
    where list_contains(imo_numbers, imo)

    union all

    select delivery, accident_id, 'name_and_date', 3, days_apart
    from (select *, {{ plain_name }} as name_key from ships_near_date)
    inner join written_names using (delivery, name_key)
    where length(name_key) >= 3
        and name_key not in ('unknown', 'unnamed', 'fishingvessel', 'fishingboat', 'barge', 'tug', 'yacht')
        -- A ship with another IMO number is a namesake.
        and (imo is null or len(imo_numbers) = 0)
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
    reports.summary,
    len(reports.conclusions) > 0 as has_conclusions,
    reports.unread,
    (select arg_min(file_name, precedence) from repeats where repeats.delivery = reports.delivery) as copy_of
from reports
left join links using (delivery)
left join {{ ref('int_accidents') }} as accidents using (accident_id)
