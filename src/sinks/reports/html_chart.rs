//! The rates of `--group-by` as bars with their intervals, or a collection's profile.

use indicatif::HumanCount;
use maud::{Markup, html};

use crate::sinks::escape::visible;
use crate::sinks::scores::chart::{Chart, Profile};
use crate::sinks::scores::rates::Rate;
use crate::text::wording::counted;

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn draw_profile(title: &str, profile: &Profile) -> Markup {
    html! {
        h2 { "Puzzles by " (title) }
        div.chart {
            @for (names, records) in &profile.groups {
                @let share = percent(*records as f64 / profile.total() as f64);
                span.name { (names.join(", ")) }
                div.track role="img" aria-label=(share) {
                    i.rate style={ "width:" (percent(*records as f64 / profile.largest() as f64)) } {}
                }
                span.figures { b { (share) } " " span.faint { (HumanCount(*records)) } }
            }
        }
    }
}

pub fn draw(chart: &Chart) -> Markup {
    if let Some(profile) = &chart.profile {
        return draw_profile(&chart.title, profile);
    }
    html! {
        h2 { "Pass rate by " (visible(&chart.title)) }
        div.chart {
            span {}
            div.axis.faint { @for tick in ["0%", "25%", "50%", "75%", "100%"] { span { (tick) } } }
            span {}
            @for bar in &chart.bars {
                @let Rate { value, low, high } = bar.rate;
                span.name { @if bar.label.is_empty() { i.faint { "(empty)" } } @else { (visible(&bar.label)) } }
                div.track role="img" aria-label={ (percent(value)) ", from " (percent(low)) " to " (percent(high)) } {
                    i.rate style={ "width:" (percent(value)) } {}
                    i.interval style={ "left:" (percent(low)) ";width:" (percent(high - low)) } {}
                }
                span.figures {
                    b { (percent(value)) } " "
                    span.faint { (percent(low)) " to " (percent(high)) "; " (HumanCount(bar.passed)) " of " (HumanCount(bar.records)) }
                    @if !bar.others.is_empty() { br; }
                    @for (name, rate) in &bar.others { span.other.faint { (name) " " (percent(*rate)) } " " }
                }
            }
        }
        p.faint {
            "The line on each bar is its 95% Wilson interval."
            @if let more @ 1.. = chart.groups - chart.bars.len() as u64 { " The rows hold " (counted(more, "more group")) "." }
        }
    }
}
