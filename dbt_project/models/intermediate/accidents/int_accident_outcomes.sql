with given as (
    select * from {{ with_corrections(ref('int_accident_values')) }} where ship_no = 0
),

counts as (
    select *, try_cast(value as integer) as people from given where field in ('deaths', 'injuries') and value is not null
),

-- The sources' counts have spoken already, record by record; the analyst's have not.
recounted as (
    select accident_id, if(field = 'deaths', 'loss_of_life', 'injury') as field, if(people > 0, 'yes', 'no') as value,
        source, record_no, 'from ' || counts.field as method
    from counts
    where source = 'analyst'
),

consequences as (
    select * from (
        select accident_id, field, value, source, record_no, if(source = 'analyst', 1, 3) as precedence from given
        union all
        select accident_id, field, value, source, record_no, 2 from recounted
    )
    where field in ('loss_of_life', 'total_loss')
    qualify row_number() over (partition by accident_id, field order by precedence) = 1
),

tolls as (
    select
        accident_id,
        'death_toll' as field,
        case
            when lives.value = 'no' then 'zero'
            when people >= 10 then 'ten_or_more'
            when people >= 2 then 'two_to_nine'
            when people = 1 then 'one'
        end as value,
        lives.source,
        coalesce(counts.record_no, lives.record_no) as record_no,
        'from deaths' as method
    from (from consequences where field = 'loss_of_life') as lives
    left join (from counts where field = 'deaths') as counts using (accident_id)
),

-- A source that grades nothing stays ungraded. Otherwise all its graded accidents would be very serious.
raised as (
    select
        accident_id,
        'severity' as field,
        'very_serious' as value,
        consequences.source,
        consequences.record_no,
        if(consequences.field = 'loss_of_life', 'a death', 'a total loss') || ' makes an accident very serious' as method
    from consequences
    inner join {{ ref('int_accidents') }} as accidents using (accident_id)
    left join (from given where field = 'severity') as graded using (accident_id)
    where consequences.value = 'yes'
        and graded.value is distinct from 'very_serious'
        and (graded.value is not null or accidents.source in (select source from given where field = 'severity'))
    qualify row_number() over (partition by accident_id order by consequences.field) = 1
)

select *, 0 as ship_no from (from recounted union all from tolls union all from raised) where value is not null
