import {describeAnsible} from '../../explain/ansible-in-use.js';
import type {Moment} from '../../timeline/moment.js';
import {suggestAnswers} from '../../explain/hints.js';
import {explainHost} from '../../explain/host.js';
import {describePairs} from '../../explain/inputs.js';
import {describeOutcome, explainGoingOn, explainStop} from '../../explain/run-outcome.js';
import {hostHistory} from '../../explain/host-history.js';
import {formatClock} from '../../explain/words.js';
import {placeIn} from '../../timeline/step-counts.js';
import {logNotes} from '../../explain/log-notes.js';
import {adviceLines, adviseRecovery} from '../../replay/recovery/advice.js';
import type {Timeline} from '../../timeline/timeline.js';
import {printable} from '../../base/printable.js';
import type {Decision, Stop} from '../../engine/index.js';
import type {Host} from '../../project/project.js';
import {glyphOf} from '../grid/cells.js';
import {largest} from '../largest.js';
import {memoizeRecent} from '../memoize-recent.js';
import {rowsOf, type Scene, type PaneContent, type Size} from '../pane.js';
import {bold, muted, span, type Line} from '../text/line.js';
import {limitLines, spaced, wrap} from '../text/wrap.js';
import {statusTones} from '../theme.js';
import {describeServices} from '../../explain/services.js';
import type {SourceRange} from './source.js';

function passageOf(decision: Decision | Stop): SourceRange | undefined {
	switch (decision.rule) {
		case 'stop': {
			return passageOf(decision.cause);
		}

		case 'error': {
			return decision.error.at && {at: decision.error.at};
		}

		case 'budget': {
			return decision.at && decision.failed + decision.deferred.length > 0
				? {at: decision.at}
				: undefined;
		}

		case 'meta':
		case 'meta-declined': {
			return /^(?:end_|clear_host_errors)/.test(decision.verb) ? {at: decision.at} : undefined;
		}

		case 'diverted': {
			return {at: decision.block.at};
		}

		default: {
			return 'at' in decision && decision.at ? {at: decision.at} : undefined;
		}
	}
}

/** The playbook's lines that last decided a host's fate, or with no host the run's. */
export function decidingPassage(moment: Moment, host?: Host): SourceRange | undefined {
	const {events} = moment.timeline;
	const failure =
		host && events.hostFailures.get(host)?.findLast(({step}) => step.index < moment.position);
	const concerns = ({rule, hosts}: Decision) =>
		!host ||
		placeIn(hosts, host) >= 0 ||
		(rule === 'stop' && moment.progressOf(host) !== 'complete');
	const deciding = events.decisions.findLast(
		({step, decision}) =>
			step.index < moment.position && passageOf(decision) !== undefined && concerns(decision),
	);
	return failure?.step.task ?? (deciding && passageOf(deciding.decision));
}

const storyLines = memoizeRecent((moment: Moment, host: Host, width: number): Line[] => {
	const story = hostHistory(moment, host);
	const clockOf = (position: number) =>
		formatClock(moment.timeline.steps[position - 1]?.start ?? 0);
	const clockWidth = clockOf(story.at(-1)?.position ?? 0).length;
	const told = story.filter(({status}) => status !== 'skipped' || story.length < 60);
	const statusWidth = largest(told, ({status = ''}) => status.length + 2);
	return told.flatMap(({position, text, status}) =>
		wrap(
			[
				muted(`${clockOf(position).padStart(clockWidth)}  `),
				span((status ?? '').padEnd(statusWidth), status && statusTones[status]),
				status ? span(text, status === 'skipped' ? 'muted' : undefined) : span(text, 'accent'),
			],
			width,
			clockWidth + 2 + statusWidth,
		),
	);
});

export function storyPane(
	{session: {selected}, moment}: Scene,
	{width, height}: Size,
): PaneContent {
	if (!selected) {
		return {title: 'No host', ...rowsOf([[muted('This run has no hosts.')]])};
	}

	const lines = storyLines(moment, selected, width);
	const summary = wrap(
		[glyphOf(moment.stateOf(selected)), bold(` ${explainHost(moment, selected)}`)],
		width,
		2,
	);
	return {
		title: `The story of ${printable(selected.name)}`,
		note: [muted('← → other hosts')],
		head: [...limitLines(summary, width, Math.max(1, height - 3)), []],
		focus: lines.length,
		...rowsOf(lines.length > 0 ? lines : [[muted('No task has run on it so far.')]]),
	};
}

const recoveryLines = memoizeRecent((timeline: Timeline) => {
	const advice = adviseRecovery(timeline);
	return advice ? adviceLines(advice) : [];
});

export function whyPane({moment}: Scene, {width}: Size): PaneContent {
	const {timeline, isEnd} = moment;
	const stop = isEnd ? explainStop(timeline) : undefined;
	const goingOn = explainGoingOn(moment);
	const {log} = timeline.source;
	const isUnruled = goingOn.length === 0 && !stop && !log?.isAlone;
	const sections: Array<[string, readonly string[]]> = [
		['How it ended', isEnd ? [describeOutcome(timeline)] : []],
		['Why it stopped', stop ? [stop] : []],
		[
			isEnd ? 'Why it went on' : 'Why it goes on',
			isUnruled ? ['Nothing has happened that a stop rule weighs.'] : goingOn,
		],
		['What may mend it', isEnd ? suggestAnswers(timeline) : []],
		['To recover', isEnd ? recoveryLines(timeline) : []],
		['About the log', log ? logNotes(log) : []],
		['How hosts leave service', [describePairs(timeline), describeServices(timeline)]],
		['Which Ansible', log?.isAlone ? [] : describeAnsible(timeline)],
	];
	const paragraph = (text: string) => wrap([span(`  ${text}`)], Math.min(width, 110), 2);
	const blocks = sections
		.filter(([, texts]) => texts.length > 0)
		.map(([title, texts]) => [[bold(title)], ...texts.flatMap(text => paragraph(text))]);
	return {title: 'Why', ...rowsOf(spaced(blocks))};
}
