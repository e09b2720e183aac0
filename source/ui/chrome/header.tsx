import {path} from '../../base/platform.js';
import type {Moment} from '../../timeline/moment.js';
import {formatClock, formatNumber} from '../../explain/words.js';
import {printable} from '../../base/printable.js';
import {clamp} from '../../session/binding.js';
import {keywordText} from '../../session/menus/settings.js';
import {viewNames} from '../../session/session.js';
import {Lines} from '../lines.js';
import {progressIn, taskListOf} from '../panes/task-list.js';
import type {Scene} from '../pane.js';
import {
	bold,
	clip,
	firstThatFits,
	join,
	joinWhatFits,
	muted,
	space,
	span,
	spread,
	widthOf,
	type Line,
} from '../text/line.js';
import {legendHeight} from './legend.js';
import {budgetLine, gaugeLine} from './meters.js';

/**
A play's name is cut to this many cells before its number is left out, and to half as many before
the program's name is.
*/
const leastOfName = 30;

const outOf = (word: string, part: number, whole: number): Line => [
	muted(`${word} `),
	bold(formatNumber(part)),
	muted(` of ${formatNumber(whole)}`),
];

/** The time of day where the run has a start time, and otherwise the time so far. */
function clockOf({timeline, seconds}: Moment): string {
	const {clock} = timeline.setup.options;
	return clock === undefined
		? formatClock(seconds)
		: new Date(Date.parse(clock) + seconds * 1000).toISOString().slice(11, 19);
}

export function progressParts({session, moment}: Scene): Line[] {
	const {batch, rollout, timeline, isEnd} = moment;
	const {done, total} = progressIn(taskListOf(moment));
	const exitCode = isEnd ? timeline.ending?.exitCode : undefined;
	const badge: Line =
		exitCode === undefined
			? []
			: [
					space(1),
					{
						text: ` exit ${exitCode} `,
						fill: exitCode === 0 ? 'in-service' : 'failed',
						isBold: true,
					},
				];
	return [
		...(session.isPlaying ? [[bold(`► ${session.speed}/s`, 'accent')]] : []),
		// "Batch 1 of 1" in another play would contradict the grid, which shows the rollout's batches.
		...(batch && (batch.play.batches.length > 1 || batch.play.index === rollout?.index)
			? [outOf('batch', batch.number + 1, batch.play.batches.length)]
			: []),
		...(batch ? [outOf('task', done, total)] : []),
		[span(clockOf(moment)), ...badge],
	];
}

function titleLine(scene: Scene, width: number): Line {
	const {batch, timeline} = scene.moment;
	const brand: Line = [{text: ' rollscope ', fill: 'accent', isBold: true}, space(1)];
	const file = [
		muted(printable(timeline.setup.sources.playbooks.map(name => path.basename(name)).join(' '))),
	];
	const play = [bold(printable(batch?.play.name ?? 'no play'))];
	const place =
		batch && timeline.plays.length > 1
			? [muted(` (play ${batch.play.index + 1} of ${timeline.plays.length})`)]
			: [];
	const progress = join(progressParts(scene));
	const room = width - widthOf(progress) - 2;
	const nameRoom = room - widthOf([...brand, ...place]);
	const wordings = [
		[...join([file, play]), ...place],
		[...(nameRoom >= leastOfName ? clip(play, nameRoom) : play), ...place],
		play,
	];
	const left =
		room - widthOf(brand) < leastOfName / 2
			? play
			: firstThatFits(
					wordings.map(wording => [...brand, ...wording]),
					room,
				);
	return spread(left, progress, width);
}

/** The settings that shape the rollout. Those that the user changed stand out. */
function settingParts({session, moment: {rollout, timeline}}: Scene): Line[] {
	const {set = {}, forks, limit, tags, skipTags, check, startAtTask} = timeline.setup.options;
	const part = (text: string | false | undefined, isChanged: boolean): Line[] =>
		text ? [[span(printable(text), isChanged ? 'accent' : 'muted')]] : [];
	const serial = keywordText(session, 'serial');
	const flags = Object.entries({
		limit,
		tags: tags?.join(','),
		'skip-tags': skipTags?.join(','),
		forks,
		check: check && 'mode',
		'start at': startAtTask,
	});
	return [
		...part(serial ? `serial ${serial}` : 'no serial', 'serial' in set),
		...part(rollout?.anyErrorsFatal && 'any_errors_fatal', 'any_errors_fatal' in set),
		...part(
			rollout?.maxFailPercentage !== undefined &&
				`max_fail_percentage ${rollout.maxFailPercentage}`,
			'max_fail_percentage' in set,
		),
		...part(rollout?.strategy !== 'linear' && rollout?.strategy, 'strategy' in set),
		...part(rollout?.forceHandlers && 'force_handlers', 'force_handlers' in set),
		...flags.flatMap(([name, value]) => part(value ? `${name} ${value}` : undefined, true)),
	];
}

const tabs = [
	...viewNames.map((name, index) => ({name, key: String(index + 1)})),
	{name: 'sweep', key: 'x'},
];

/**
The tabs. As room gets short, the sweep's tab goes unless it is open, then the tabs close up, and
then only the open one keeps its name.
*/
function tabsLine({session: {view, overlay}}: Scene, width: number): Line {
	const open = overlay?.kind === 'page' ? undefined : view;
	const draw = (label: (name: string) => string, kept = tabs) =>
		kept.flatMap(({name, key}): Line =>
			name === open
				? [
						{
							text: ` ${key} ${name} `,
							tone: 'accent',
							fill: 'surface',
							isBold: true,
							isUnderlined: true,
						},
					]
				: [span(` ${key}`, 'accent'), muted(label(name))],
		);
	const roomy = (name: string) => ` ${name} `;
	return firstThatFits(
		[
			draw(roomy),
			...(open === 'sweep' ? [] : [draw(roomy, tabs.slice(0, -1))]),
			draw(name => ` ${name}`),
			draw(() => ' '),
		],
		width,
	);
}

export function Header({scene, width}: {readonly scene: Scene; readonly width: number}) {
	const room = width - 2;
	const settings = settingParts(scene);
	// The gauge's bar gives way to the settings.
	const spare = room - widthOf([...join(settings), ...gaugeLine(scene, 1)]) - 1;
	const gauge = gaugeLine(scene, clamp(spare, 5, Math.min(40, Math.floor(width / 7))));
	const tabs = tabsLine(scene, room);
	// A legend of two rows has room for the budget beside it.
	const budget =
		legendHeight(scene, width) === 1 ? budgetLine(scene, room - widthOf(tabs) - 2) : [];
	const lines = [
		titleLine(scene, room),
		spread(joinWhatFits(settings, room - widthOf(gauge) - 2), gauge, room),
		spread(tabs, budget, room),
	];
	return <Lines width={width} lines={lines.map(line => [space(1), ...line])} />;
}
