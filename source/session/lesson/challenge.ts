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
import {judgeRepair} from '../../scenario/course/repair.js';
import {sessionAt, type Lesson} from './lesson.js';
import type {Narration} from './narration.js';
import {describeWorkFolder, editBinding, openRepair} from './repair.js';

function showSolution(session: Session): Session {
	const {setup: start, challenge} = session.lesson!.scenario;
	const {setup} = challenge!.solution;
	const faults = setup.faults
		.filter(fault => !start.faults.includes(fault))
		.map(fault => formatFault(fault).join(' '));
	const settings = Object.entries(setup.options.set ?? {}).map(
		([keyword, value]) => `${keyword} ${JSON.stringify(value).replaceAll('"', '')}`,
	);
	const changed = changeSetup(session, setup, 'The solution');
	if (challenge!.repair) {
		return withMessage(
			openView(changed, 'source'),
			'This is one solution. Press z for your own copy again.',
		);
	}

	const solved = goTo(openView(changed, 'hosts'), Infinity);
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
	editBinding,
	{
		label: 'H',
		help: 'hints, and a solution',
		actions: {H: offerHints},
		hint: {keys: 'H', text: 'hint', rank: 0},
	},
	{
		label: 'G',
		help: 'run to the end, and check your attempt',
		actions: {G: session => goTo(session, Infinity)},
		hint: session => (momentOf(session).isEnd ? undefined : {keys: 'G', text: 'check', rank: 0}),
		when: ({lesson}) => !lesson!.scenario.challenge!.repair,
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
	['fail', 'fail it with `f`'],
	['unreachable', 'take it down with `u`'],
	['meta', 'inject a meta verb with `m`'],
	['slow', 'slow a task with `i`'],
] as const;

/** The keys that the rules leave to the learner. */
function describeTools({allow: {faults, settings}}: Challenge): string {
	const keys = faultKeys.filter(([kind]) => faults.includes(kind)).map(([, text]) => text);
	return [
		...(keys.length > 0
			? [`Step with \`n\`, pick a host with the arrows, then ${joinWords(keys, 'or')}.`]
			: []),
		...(settings.length > 0 ? [`Press \`w\` to change ${joinWords(settings, 'or')}.`] : []),
		'Undo with `z`, and check with `G`.',
	].join(' ');
}

const judgements = new WeakMap<Timeline, Judgement>();

function judgementOf({timeline, lesson}: Session): Judgement {
	const {challenge, setup} = lesson!.scenario;
	const judge = challenge!.repair ? judgeRepair : judgeAttempt;
	return cached(judgements, timeline, () => judge(challenge!, setup, timeline));
}

export const isInChallenge = ({lesson}: Session): boolean =>
	lesson !== undefined && lesson.index === lesson.stops.length;

export const isSolved = (session: Session): boolean =>
	isInChallenge(session) && judgementOf(session).kind === 'won';

/** A repair is judged at each save. Any other attempt is judged once it is taken to its end. */
const isJudged = (session: Session) =>
	session.lesson!.scenario.challenge!.repair !== undefined ||
	momentOf(session).isEnd ||
	session.view === 'compare';

function paragraphsOf(session: Session): Narration[] {
	const challenge = session.lesson!.scenario.challenge!;
	const goal: Narration = {lead: 'goal', text: challenge.goal};
	if (!isJudged(session)) {
		const moment = momentOf(session);
		const isFresh = moment.position === 0 && !session.message;
		return [goal, {text: isFresh ? describeTools(challenge) : describeMoment(moment)}];
	}

	const judgement = judgementOf(session);
	if (judgement.kind === 'won') {
		return [{lead: 'won', text: challenge.solution.text}];
	}

	const verdict: Narration = {lead: judgement.kind, text: judgement.reason};
	return challenge.repair ? [goal, ...describeWorkFolder(session), verdict] : [verdict, goal];
}

/** Keeps the goal in sight, and judges each attempt. */
export function withGoal(session: Session): Session {
	const lesson = session.lesson!;
	const isDone = lesson.isDone === true || (isJudged(session) && isSolved(session));
	return {
		...session,
		lesson: {...lesson, isDone},
		guide: {title: lesson.scenario.title, paragraphs: paragraphsOf(session), bindings},
	};
}

export function startChallenge(lesson: Lesson, previous?: Session): Session {
	const {scenario, stops} = lesson;
	const opened = scenario.challenge!.repair
		? openRepair(scenario, previous)
		: sessionAt(stage(scenario, scenario.opening, openTimeline(scenario.setup)), previous);
	return withGoal({...opened, lesson: {...lesson, index: stops.length}});
}
