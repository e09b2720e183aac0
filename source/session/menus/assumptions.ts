import {formatAnswer, parseAnswer, parseValue} from '../../analysis/answer-flags.js';
import {assumptionsAt, type AssumptionGroup} from '../../analysis/assumptions.js';
import {describeAssumption} from '../../analysis/sentences/inputs.js';
import {listHosts} from '../../analysis/sentences/words.js';
import type {Answer, Json} from '../../engine/inputs.js';
import {change} from '../changes.js';
import {ask, offer, type Item} from '../overlay.js';
import {targetsOf} from '../selection.js';
import type {Session} from '../session.js';
import {shown} from '../task-label.js';

const answerText = ({timeline}: Session, answer: Answer) => shown(timeline, formatAnswer(answer).join(' '));

const give = (session: Session, answer: Answer): Session => change(session, {answers: [...session.timeline.setup.answers, answer]}, `Answered: ${answerText(session, answer)}`);

function offerAnswers(session: Session, group: AssumptionGroup): Session {
	const targets = targetsOf(session);
	const help = shown(session.timeline, describeAssumption(group));
	const scopes = [{detail: 'on every host', scope: {}}, ...targets.length > 0 ? [{detail: `on ${listHosts(targets, 2)} only`, scope: {host: targets.map(({name}) => name).join(',')}}] : []];
	const items = scopes.flatMap(({detail, scope}): Item[] => {
		const answer = (current: Session, value: Json) => give(current, {
			kind: 'assumption', at: group.at, value, ...scope,
		});
		const askForValue = (current: Session) => ask(current, {
			title: 'Its value', help: 'Text, a number, or a list such as [a, b].', submit: (later, text) => answer(later, parseValue(text)),
		});
		const {assumed} = group.assumption;
		return typeof assumed === 'boolean'
			? [!assumed, assumed].map(value => ({label: String(value), detail, choose: current => answer(current, value)}))
			: [{label: 'Give a value…', detail, choose: askForValue}];
	});
	return offer(session, {title: 'What is it really?', help, items});
}

const outright = (kind: 'fact' | 'result', help: string): Item => ({
	label: `Give a ${kind}…`,
	choose: session => ask(session, {title: `Give a ${kind}`, help, submit: (current, text) => give(current, parseAnswer(kind, text))}),
});

/** Lists the assumptions of the whole run, and the answers given. */
export function offerAssumptions(session: Session): Session {
	const {timeline} = session;
	const groups = assumptionsAt(timeline.at(Infinity));
	const {answers} = timeline.setup;
	return offer(session, {
		title: 'Assumptions',
		help: groups.length > 0 ? 'Only a real run could know these. Choose one to answer it.' : 'This run rests on no assumption.',
		isSearchable: true,
		cursor: groups.findIndex(group => group.position >= session.position),
		items: [
			...groups.map((group): Item => ({
				label: shown(timeline, `${group.assumption.kind}: ${group.assumption.expression}`), detail: shown(timeline, group.at), choose: current => offerAnswers(current, group),
			})),
			...answers.map((answer): Item => ({
				label: answerText(session, answer),
				detail: 'take back',
				choose: current => change(current, {answers: answers.filter(other => other !== answer)}, `Took back: ${answerText(session, answer)}`),
			})),
			outright('fact', 'NAME=VALUE or HOST@NAME=VALUE, such as distribution=Debian.'),
			outright('result', 'TASK=JSON or HOST@TASK=JSON, such as Health check={status: 503}.'),
		],
	});
}
