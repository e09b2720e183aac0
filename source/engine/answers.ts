import {cached} from '../base/cached.js';
import type {Position} from '../base/position.js';
import type {Task} from '../project/playbook.js';
import type {Host, Project} from '../project/project.js';
import {fromJson} from '../template/convert.js';
import type {Dict} from '../template/values.js';
import {membersOf} from '../project/inventory/host-lists.js';
import {checkHost, checkLine, checkTask, hostsNamed} from '../project/check-references.js';
import {pointsAt, refersTo} from '../project/tasks/references.js';
import {writtenText} from '../project/tasks/as-written.js';
import {noHost} from './guesses/store.js';
import type {World} from './run/world.js';
import type {Assumption} from './steps.js';
import type {Answer, Json} from './inputs.js';
import {factName} from './variables/facts.js';
import type {LiveLevel, Viewpoint} from './variables/precedence.js';
import type {VariableScope} from './variables/scope.js';

type Question = Pick<Assumption, 'kind' | 'at' | 'expression'>;

const choicePrefix = 'the run has optional answer ';

const isNamedBy = (pattern: string, {world, host}: Viewpoint) =>
	host !== undefined && membersOf(hostsNamed(pattern, world.inventory)).has(host);

/**
 * What the user has told the simulation. Of two answers to one question the later wins. An optional
 * answer holds only in the runs that choose it, so that such runs can share their memos.
 */
export class Answers {
	readonly level: LiveLevel = {
		readerOf: name => {
			if (name.startsWith(choicePrefix)) {
				return ({world}) => world.choices.get(name, noHost);
			}

			const pattern = this.patterns.get(name);
			return pattern === undefined ? undefined : viewpoint => isNamedBy(pattern, viewpoint);
		},
		names: () => [],
	};

	/**
	The text of the `when` that each answer points at. The answer holds for every `when` with that
	text, so that a drain and its return agree.
	*/
	private readonly conditions = new Map<Answer, string>();
	/**
	For each answer that names hosts, a pseudo-variable of `level` says whether the host is one. The
	memo sees it read, and so still shares a result among the hosts that got the same answer.
	*/
	private readonly variables = new Map<Answer, string>();
	private readonly patterns = new Map<string, string>();
	private readonly used = new Set<Answer>();
	private readonly results = new Map<Task, Array<Answer & {kind: 'result'}>>();
	private readonly answers: readonly Answer[];
	/** The pseudo-variable of each optional answer. */
	private readonly choices: ReadonlyMap<Answer, string>;

	constructor(
		given: readonly Answer[],
		optional: readonly Answer[],
		private readonly project: Project,
	) {
		this.answers = [...given, ...optional];
		this.choices = new Map(optional.map((answer, index) => [answer, `${choicePrefix}${index}`]));
		for (const [index, answer] of this.answers.entries()) {
			if (answer.host !== undefined) {
				const name = `answer ${index} is for the host`;
				this.variables.set(answer, name);
				this.patterns.set(name, answer.host);
			}

			if (answer.kind === 'assumption') {
				this.locate(answer);
			}
		}

		for (const answer of given) {
			this.check(answer);
		}
	}

	/** Makes the optional ones among these answers hold in a world. */
	choose(answers: readonly Answer[], {choices}: World): void {
		for (const answer of answers.filter(answer => this.choices.has(answer))) {
			this.check(answer);
			choices.set(this.choices.get(answer)!, noHost, true);
		}
	}

	toAssumption(question: Question, scope: VariableScope, task?: Task): Json | undefined {
		const asked = this.answering(question, scope, task);
		for (const answer of asked) {
			this.used.add(answer);
		}

		return asked.findLast(answer => this.isFor(answer, scope))?.value;
	}

	/** The answer to a question that the run has not come to, and may never. */
	peek(question: Question, scope: VariableScope, task?: Task): Json | undefined {
		return this.answering(question, scope, task).findLast(answer => this.isFor(answer, scope))
			?.value;
	}

	/** The lines of those of the answers that no run has asked for yet. */
	unusedAmong(answers: readonly Answer[]): string[] {
		return answers.flatMap(answer =>
			answer.kind === 'assumption' && !this.used.has(answer) ? answer.at : [],
		);
	}

	/** The fields that a task is said to return, if any are. */
	resultOf(task: Task, scope: VariableScope): Dict | undefined {
		const answers = cached(this.results, task, () =>
			this.answers
				.filter(answer => answer.kind === 'result')
				.filter(answer => refersTo(answer.task, task)),
		).filter(answer => this.holds(answer, scope));
		return answers.length === 0
			? undefined
			: (fromJson(
					Object.fromEntries(
						answers
							.filter(answer => this.isFor(answer, scope))
							.flatMap(({fields}) => Object.entries(fields)),
					),
				) as Dict);
	}

	/**
	The facts that the user gave. A delegated task gathers those of its delegate
	(found-delegated-setup).
	*/
	facts(scope: VariableScope, delegate?: Host): Array<[string, Json]> {
		return this.answers.flatMap((answer): Array<[string, Json]> =>
			answer.kind === 'fact' && this.holds(answer, scope) && this.isFor(answer, scope, delegate)
				? [[factName(answer.name), answer.value]]
				: [],
		);
	}

	private isFor(answer: Answer, scope: VariableScope, delegate?: Host): boolean {
		if (answer.host === undefined) {
			return true;
		}

		return delegate
			? isNamedBy(answer.host, {...scope.viewpoint, host: delegate})
			: scope.get(this.variables.get(answer)!) === true;
	}

	/** A choice is read through the scope, so that the memos know that it mattered. */
	private holds(answer: Answer, scope: VariableScope): boolean {
		const choice = this.choices.get(answer);
		return choice === undefined || scope.defined(choice) === true;
	}

	private answering(
		{kind, at, expression}: Question,
		scope: VariableScope,
		task?: Task,
	): Array<Answer & {kind: 'assumption'}> {
		const isAsked = (answer: Answer & {at: string}) =>
			pointsAt(answer.at, {at}) ||
			(kind === 'when' && this.conditions.get(answer) === expression) ||
			(task !== undefined && pointsAt(answer.at, {at: task.at}));
		return this.answers
			.filter(answer => answer.kind === 'assumption')
			.filter(answer => isAsked(answer) && this.holds(answer, scope));
	}

	private check(answer: Answer): void {
		if (answer.host !== undefined) {
			checkHost(answer.host, this.project);
		}

		if (answer.kind === 'result') {
			checkTask(answer.task, this.project);
		} else if (answer.kind === 'assumption' && !this.conditions.has(answer)) {
			checkLine(answer.at, this.project);
		}
	}

	private locate(answer: Answer & {kind: 'assumption'}): void {
		const isHere = ({at}: {at: Position}) => pointsAt(answer.at, {at});
		const condition = this.project
			.allTasks()
			.flatMap(task => task.when)
			.find(when => isHere(when));
		if (condition) {
			this.conditions.set(answer, writtenText(condition.value));
		}
	}
}
