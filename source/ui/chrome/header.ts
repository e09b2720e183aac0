import {path} from '../../base/platform.js';
import type {Moment} from '../../timeline/moment.js';
import {isRunning} from '../../timeline/step-source.js';
import {formatClock, formatNumber} from '../../explain/words.js';
import {printable} from '../../base/printable.js';
import {keywordText} from '../../session/menus/settings.js';
import {viewNames, type ViewName} from '../../session/session.js';
import {progressIn, taskListOf} from '../panes/tasks/task-list.js';
import type {Scene} from '../pane.js';
import {
	bold,
	clickable,
	clip,
	firstThatFits,
	join,
	muted,
	space,
	span,
	spread,
	widthOf,
	type Line,
} from '../text/line.js';

/**
A play's name is cut to this many cells before its number is left out, and to half as many before
the program's name is.
*/
const leastOfName = 30;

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
	// A log alone does not tell how much more was planned.
	const outOf = (word: string, part: number, whole: number): Line => [
		muted(`${word} `),
		bold(formatNumber(part)),
		muted(timeline.setup.isLogAlone ? '' : ` of ${formatNumber(whole)}`),
	];
	const exitCode =
		isEnd && !timeline.ending?.isExitCodeUnknown ? timeline.ending?.exitCode : undefined;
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
		...(isRunning(timeline) ? [[bold('live', 'accent')]] : []),
		...(session.isPlaying ? [[bold(`playing ${session.speed}/s`, 'accent')]] : []),
		// "Batch 1 of 1" in another play would contradict the grid, which shows the rollout's batches.
		...(batch && (batch.play.batches.length > 1 || batch.play.index === rollout?.index)
			? [outOf('batch', batch.number + 1, batch.play.batches.length)]
			: []),
		...(batch ? [outOf('task', done, total)] : []),
		[span(clockOf(moment)), ...badge],
	];
}

export function titleLine(scene: Scene, width: number): Line {
	const {batch, timeline} = scene.moment;
	const brand: Line = [{text: ' rollscope ', fill: 'accent', isBold: true}, space(1)];
	const {setup, source} = timeline;
	const files = [
		...(source.log ? [source.log.name] : []),
		...(setup.isLogAlone ? [] : setup.sources.playbooks),
	];
	const file = [muted(printable(files.map(name => path.basename(name)).join(' + ')))];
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

type ShownSetting = {readonly text: string | false | undefined; readonly isChanged: boolean};

function keywordSettings({session, moment: {rollout, timeline}}: Scene): ShownSetting[] {
	if (!rollout || timeline.setup.isLogAlone) {
		return [];
	}

	const {set = {}} = timeline.setup.options;
	const {anyErrorsFatal, maxFailPercentage: budget, strategy, forceHandlers} = rollout;
	const serial = keywordText(session, 'serial')?.replaceAll(/, ?/g, ', ');
	return Object.entries<ShownSetting['text']>({
		serial: serial ? `serial ${serial}` : 'no serial',
		any_errors_fatal: anyErrorsFatal && 'any_errors_fatal',
		max_fail_percentage: budget !== undefined && `max_fail_percentage ${budget}`,
		strategy: strategy !== 'linear' && strategy,
		force_handlers: forceHandlers && 'force_handlers',
	}).map(([keyword, text]) => ({text, isChanged: keyword in set}));
}

function flagSettings({moment: {timeline}}: Scene): ShownSetting[] {
	const {forks, limit, tags, skipTags, check, startAtTask} = timeline.setup.options;
	return Object.entries({
		limit,
		tags: tags?.join(','),
		'skip-tags': skipTags?.join(','),
		forks,
		check: check && 'mode',
		'start at': startAtTask,
	}).map(([name, value]) => ({text: Boolean(value) && `${name} ${value}`, isChanged: true}));
}

/**
The settings that shape the rollout. Those that the user changed stand out, and come first, since
the last may not fit. While another play runs, the first says which play they are of.
*/
export function settingParts(scene: Scene): Line[] {
	const {rollout, batch} = scene.moment;
	const isElsewhere = rollout && batch && batch.play.index !== rollout.index;
	const owner = isElsewhere ? `play ${rollout.index + 1}: ` : '';
	return [...keywordSettings(scene), ...flagSettings(scene)]
		.filter(({text}) => Boolean(text))
		.sort((a, b) => Number(b.isChanged) - Number(a.isChanged))
		.map(({text, isChanged}, index) => [
			span(printable(`${index === 0 ? owner : ''}${text}`), isChanged ? 'accent' : 'muted'),
		]);
}

const tabs: ReadonlyArray<{name: ViewName; key: string}> = [
	...viewNames.map((name, index) => ({name, key: String(index + 1)})),
	{name: 'sweep', key: 'x'},
];

/**
The tabs. As room gets short, the sweep's tab goes unless it is open, then the tabs close up, and
then only the open one keeps its name.
*/
function tabsLine({session: {view, overlay, timeline}}: Scene, width: number): Line {
	const withoutSweep = tabs.slice(0, -1);
	const usable = timeline.setup.isLogAlone ? withoutSweep : tabs;
	const open = overlay?.kind === 'page' ? undefined : view;
	const draw = (label: (name: string) => string, kept = usable) =>
		kept.flatMap(({name, key}): Line =>
			clickable(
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
				{kind: 'view', view: name},
			),
		);
	const roomy = (name: string) => ` ${name} `;
	return firstThatFits(
		[
			draw(roomy),
			...(open === 'sweep' ? [] : [draw(roomy, withoutSweep)]),
			draw(name => ` ${name}`),
			draw(() => ' '),
		],
		width,
	);
}

/** The release that is simulated. It stands out if the user chose it. */
export function releasePart({moment: {timeline}}: Scene, isShort = false): Line {
	const {version} = timeline.project.release;
	const shown = isShort ? version.split('.', 2).join('.') : version;
	const isChosen = timeline.setup.options.ansibleVersion !== undefined;
	return timeline.setup.isLogAlone
		? []
		: [span(`Ansible ${printable(shown)}`, isChosen ? 'accent' : 'muted')];
}

/** The tabs, with the settings beside them where all of those fit. */
export function tabsRow(scene: Scene, width: number): {line: Line; hasSettings: boolean} {
	const tabs = tabsLine(scene, width);
	const settings = join(settingParts(scene));
	const hasSettings = widthOf(tabs) + widthOf(settings) + 2 <= width;
	return {line: hasSettings ? spread(tabs, settings, width) : tabs, hasSettings};
}
