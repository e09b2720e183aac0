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
import type {Assumption} from './steps.js';
import type {Answer, Json} from './inputs.js';
import {factName} from './variables/facts.js';
import type {LiveLevel, Viewpoint} from './variables/precedence.js';
import type {VariableScope} from './variables/scope.js';

type Question = Pick<Assumption, 'kind' | 'at' | 'expression'>;

const isNamedBy = (pattern: string, {world, host}: Viewpoint) =>
	host !== undefined && membersOf(hostsNamed(pattern, world.inventory)).has(host);

/** What the user has told the simulation. Of two answers to one question the later wins. */
export class Answers {
	readonly level: LiveLevel = {
		readerOf: name => {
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

	constructor(
		private readonly answers: readonly Answer[],
		project: Project,
	) {
		for (const [index, answer] of answers.entries()) {
			if (answer.host !== undefined) {
				checkHost(answer.host, project);
				const name = `answer ${index} is for the host`;
				this.variables.set(answer, name);
				this.patterns.set(name, answer.host);
			}

			if (answer.kind === 'result') {
				checkTask(answer.task, project);
			} else if (answer.kind === 'assumption') {
				this.locate(answer, project);
			}
		}
	}

	toAssumption(question: Question, scope: VariableScope, task?: Task): Json | undefined {
		const asked = this.answering(question, task);
		for (const answer of asked) {
			this.used.add(answer);
		}

		return asked.findLast(answer => this.isFor(answer, scope))?.value;
	}

	/** The answer to a question that the run has not come to, and may never. */
	peek(question: Question, scope: VariableScope, task?: Task): Json | undefined {
		return this.answering(question, task).findLast(answer => this.isFor(answer, scope))?.value;
	}

	/** The lines of the answers that no run has asked for yet. */
	unused(): string[] {
		return this.answers.flatMap(answer =>
			answer.kind === 'assumption' && !this.used.has(answer) ? answer.at : [],
		);
	}

	/** The fields that a task is said to return, if any are. */
	resultOf(task: Task, scope: VariableScope): Dict | undefined {
		const answers = cached(this.results, task, () =>
			this.answers
				.filter(answer => answer.kind === 'result')
				.filter(answer => refersTo(answer.task, task)),
		);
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
			answer.kind === 'fact' && this.isFor(answer, scope, delegate)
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

	private answering(
		{kind, at, expression}: Question,
		task?: Task,
	): Array<Answer & {kind: 'assumption'}> {
		const isAsked = (answer: Answer & {at: string}) =>
			pointsAt(answer.at, {at}) ||
			(kind === 'when' && this.conditions.get(answer) === expression) ||
			(task !== undefined && pointsAt(answer.at, {at: task.at}));
		return this.answers
			.filter(answer => answer.kind === 'assumption')
			.filter(answer => isAsked(answer));
	}

	private locate(answer: Answer & {kind: 'assumption'}, project: Project): void {
		const isHere = ({at}: {at: Position}) => pointsAt(answer.at, {at});
		const condition = project
			.allTasks()
			.flatMap(task => task.when)
			.find(when => isHere(when));
		if (condition) {
			this.conditions.set(answer, writtenText(condition.value));
		} else {
			checkLine(answer.at, project);
		}
	}
}
