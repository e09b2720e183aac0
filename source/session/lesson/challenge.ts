import {formatFault} from '../../setup/fault-flags.js';
import {describeMoment} from '../../explain/step.js';
import {joinWords} from '../../explain/words.js';
import {openTimeline, type Timeline} from '../../timeline/timeline.js';
import {cached} from '../../base/cached.js';
import {judgeAttempt, type Judgement} from '../../scenario/course/challenge.js';
import type {Challenge} from '../../scenario/scenario.js';
import {stage} from '../../scenario/course/stage-beats.js';
import type {Binding} from '../binding.js';
import {changeSetup} from '../change-setup.js';
import {offerSettings} from '../menus/settings.js';
import {openMenu} from '../overlay.js';
import {momentOf, openView, withMessage, type Session} from '../session.js';
import {goTo} from '../stepping.js';
import {sessionAt, type Lesson} from './lesson.js';
import {leads} from './narration.js';

function showSolution(session: Session): Session {
	const {setup: start, challenge} = session.lesson!.scenario;
	const {setup} = challenge!.solution;
	const faults = setup.faults
		.filter(fault => !start.faults.includes(fault))
		.map(fault => formatFault(fault).join(' '));
	const settings = Object.entries(setup.options.set ?? {}).map(
		([keyword, value]) => `${keyword} ${JSON.stringify(value).replaceAll('"', '')}`,
	);
	const solved = goTo(openView(changeSetup(session, setup, 'The solution'), 'hosts'), Infinity);
	return faults.length + settings.length > 0
		? withMessage(solved, `One solution: ${joinWords([...faults, ...settings])}.`)
		: solved;
}

function offerHints(session: Session): Session {
	const {hints} = session.lesson!.scenario.challenge!;
	return openMenu(session, {
		title: 'Stuck?',
		items: [
			...hints.map((hint, index) => ({
				label: `Hint ${index + 1}`,
				choose: (current: Session) => withMessage(current, hint),
			})),
			{label: 'Show a solution', choose: showSolution},
		],
	});
}

const bindings: readonly Binding[] = [
	{
		label: 'H',
		help: 'hints, and a solution',
		actions: {H: offerHints},
		hint: {keys: 'H', text: 'hint', rank: 0},
	},
	{
		label: 'G',
		help: 'run to the end, and be judged',
		actions: {G: session => goTo(session, Infinity)},
		hint: session => (momentOf(session).isEnd ? undefined : {keys: 'G', text: 'judge', rank: 0}),
	},
	{
		label: 'w',
		help: 'change a setting',
		actions: {w: offerSettings},
		hint: {keys: 'w', text: 'settings', rank: 0},
		when: ({lesson}) => lesson!.scenario.challenge!.allow.settings.length > 0,
	},
];

const faultKeys = [
	['fail', '`f` fails it'],
	['unreachable', '`u` takes it down'],
	['meta', '`m` injects a meta verb'],
	['slow', '`i` slows a task'],
] as const;

/** The keys that the rules leave to the learner. */
function describeTools({allow: {faults, settings}}: Challenge): string {
	const keys = faultKeys.filter(([kind]) => faults.includes(kind)).map(([, text]) => text);
	return [
		...(keys.length > 0 ? [`\`n\` steps, the arrows select a host, ${joinWords(keys)}.`] : []),
		...(settings.length > 0 ? [`With \`w\` you may change ${joinWords(settings)}.`] : []),
		'`z` undoes, and `G` has the run judged.',
	].join(' ');
}

const judgements = new WeakMap<Timeline, Judgement>();

const judgementOf = ({timeline, lesson}: Session) =>
	cached(judgements, timeline, () =>
		judgeAttempt(lesson!.scenario.challenge!, lesson!.scenario.setup, timeline),
	);

export const isInChallenge = ({lesson}: Session): boolean =>
	lesson !== undefined && lesson.index === lesson.stops.length;

export const isSolved = (session: Session): boolean =>
	isInChallenge(session) && judgementOf(session).kind === 'won';

function paragraphsOf(session: Session): string[] {
	const challenge = session.lesson!.scenario.challenge!;
	const moment = momentOf(session);
	const goal = `${leads.goal} ${challenge.goal}`;
	if (!moment.isEnd && session.view !== 'compare') {
		return [
			goal,
			moment.position === 0 && !session.message ? describeTools(challenge) : describeMoment(moment),
		];
	}

	const judgement = judgementOf(session);
	return judgement.kind === 'won'
		? [`${leads.won} ${challenge.solution.text}`]
		: [`${leads[judgement.kind]} ${judgement.reason}`, goal];
}

/** Keeps the goal in sight, and judges each run that is taken to its end. */
export const withGoal = (session: Session): Session => ({
	...session,
	guide: {title: session.lesson!.scenario.title, paragraphs: paragraphsOf(session), bindings},
});

export function startChallenge(lesson: Lesson, previous?: Session): Session {
	const {scenario, stops} = lesson;
	return withGoal({
		...sessionAt(stage(scenario, scenario.opening, openTimeline(scenario.setup)), previous),
		lesson: {...lesson, index: stops.length},
	});
}
