import {describeMoment} from '../../analysis/sentences/step.js';
import {openTimeline, type Timeline} from '../../analysis/timeline.js';
import {cached} from '../../base/cached.js';
import {judge, type Judgement} from '../../scenario/challenge.js';
import {stage} from '../../scenario/script.js';
import type {Binding} from '../binding.js';
import {change} from '../changes.js';
import {offerSettings} from '../menus/settings.js';
import {offer} from '../overlay.js';
import {
	momentOf, openView, say, type Session,
} from '../session.js';
import {goTo} from '../travel.js';
import {sessionAt, type Lesson} from './lesson.js';
import {leads} from './narration.js';

function showSolution(session: Session): Session {
	const solved = change(session, session.lesson!.scenario.challenge!.solution.setup, 'The solution');
	return say(goTo(openView(solved, 'hosts'), Infinity), 'The I key lists its faults, and the header shows its settings.');
}

function offerHints(session: Session): Session {
	const {hints} = session.lesson!.scenario.challenge!;
	return offer(session, {
		title: 'Stuck?',
		items: [
			...hints.map((hint, index) => ({label: `Hint ${index + 1}`, choose: (current: Session) => say(current, hint)})),
			{label: 'Show a solution', choose: showSolution},
		],
	});
}

const bindings: readonly Binding[] = [
	{
		label: 'H', help: 'hints, and a solution', actions: {H: offerHints}, hint: {keys: 'H', text: 'hint', rank: 0},
	},
	{
		label: 'G', help: 'run to the end, and be judged', actions: {G: session => goTo(session, Infinity)}, hint: {keys: 'G', text: 'judge', rank: 0},
	},
	{
		label: 'w', help: 'change a setting', actions: {w: offerSettings}, hint: {keys: 'w', text: 'settings', rank: 0}, when: ({lesson}) => lesson!.scenario.challenge!.allow.settings.length > 0,
	},
];

const judgements = new WeakMap<Timeline, Judgement>();

function paragraphsOf(session: Session): string[] {
	const {timeline, view, lesson} = session;
	const {challenge, setup} = lesson!.scenario;
	const moment = momentOf(session);
	const goal = `${leads.goal} ${challenge!.goal}`;
	if (!moment.isEnd && view !== 'compare') {
		return [goal, describeMoment(moment)];
	}

	const judgement = cached(judgements, timeline, () => judge(challenge!, setup, timeline));
	return judgement.kind === 'won' ? [`${leads.won} ${challenge!.solution.text}`] : [`${leads[judgement.kind]} ${judgement.reason}`, goal];
}

/** Keeps the goal in sight, and judges each run that is taken to its end. */
export const withGoal = (session: Session): Session => ({
	...session, guide: {title: session.lesson!.scenario.title, paragraphs: paragraphsOf(session), bindings},
});

export function startChallenge(lesson: Lesson, previous?: Session): Session {
	const {scenario, stops} = lesson;
	return withGoal({...sessionAt(stage(scenario, scenario.opening, openTimeline(scenario.setup)), previous), lesson: {...lesson, index: stops.length}});
}
