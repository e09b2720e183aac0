import type {Position} from '../base/position.js';
import type {Play, Task} from '../project/playbook.js';
import {fromJson, toText} from '../template/convert.js';
import {comparisons} from '../template/python/compare.js';
import {constant} from '../template/symbolic/constants.js';
import {undefinedIn} from '../template/symbolic/evaluate.js';
import type {Narrowed} from '../template/symbolic/narrowed.js';
import {operationTerm, leavesOf, type Term} from '../template/symbolic/term.js';
import type {Unknown, Value} from '../template/values.js';
import {Guesser, ownersOf, type GuessedTruth} from './guesses/guesser.js';
import {LookAhead} from './guesses/look-ahead.js';
import type {Reason} from './guesses/reasons.js';
import {tasksAhead} from './guesses/tasks-ahead.js';
import {variablesIn} from './guesses/condition-words.js';
import type {Json} from './inputs.js';
import type {Assumption} from './steps.js';
import {factName} from './variables/facts.js';
import type {VariableScope} from './variables/scope.js';

/** An assumption that is yet to be made. */
export type OpenAssumption = Omit<Assumption, 'assumed' | 'isImplied'>;

/** How a truth value is to be guessed. */
export type Leaning = {
	/** What it is taken as when nothing speaks for either way. */
	readonly usual: boolean;
	/** What the asker knows to speak for one way, beside what the tasks to come do. */
	readonly reasons?: readonly Reason[];
	readonly needsBoolean?: boolean;
};

const readsResult = new Set<Assumption['kind']>(['changed_when', 'failed_when', 'until']);

export const equalTo = ({term}: Unknown, value: Value): Term =>
	operationTerm({name: '==', apply: comparisons['==']}, [term, constant(value)]);

/** Makes and collects the assumptions of one evaluation. */
export class Assumptions {
	readonly made: Assumption[] = [];
	private guesser: Guesser | undefined;
	private takesDefaults = true;

	constructor(
		private readonly play: Play,
		private readonly task?: Task,
	) {}

	/** What its guesses say of the unknowns. They bind the run once `keepGuesses` is given them. */
	get guesses(): Narrowed[] | undefined {
		return this.guesser && [...this.guesser.narrowed.values()];
	}

	answerTo(query: Omit<OpenAssumption, 'unknown'>, scope: VariableScope): Json | undefined {
		return scope.viewpoint.world.program.answers.toAssumption(query, scope, this.task);
	}

	record(assumption: Assumption): void {
		const isRecorded = this.made.some(
			({kind, at, expression, assumed}) =>
				kind === assumption.kind &&
				at === assumption.at &&
				expression === assumption.expression &&
				assumed === assumption.assumed,
		);
		if (!isRecorded) {
			this.made.push(assumption);
		}
	}

	/**
	Gives the user's answer if there is one. Otherwise records the assumption and gives its value.
	*/
	settle(assumption: Assumption, scope: VariableScope): Json {
		const answer = this.answerTo(assumption, scope);
		if (answer === undefined) {
			this.record(assumption);
		}

		return answer === undefined ? assumption.assumed : answer;
	}

	/** The truth of an unknown condition: the user's answer, or else a recorded guess. */
	settleTruth(query: OpenAssumption, leaning: Leaning, scope: VariableScope): boolean {
		const answer = this.answerTo(query, scope);
		if (answer !== undefined) {
			this.accept(query, query.unknown.term, Boolean(answer), scope);
			return Boolean(answer);
		}

		const {truth, isImplied} = this.guess(query, query.unknown.term, leaning, scope);
		this.record({...query, assumed: truth, isImplied: isImplied || undefined});
		return truth;
	}

	/** Guesses the truth of a term, which then binds later guesses. The caller records it. */
	guess(query: OpenAssumption, term: Term, leaning: Leaning, scope: VariableScope): GuessedTruth {
		const {usual, needsBoolean = false} = leaning;
		const reasons = () => [...(leaning.reasons ?? []), ...this.reasonsAhead(query, term, scope)];
		this.guesser ??= new Guesser();
		const guess = this.guesser.guess({term, needsBoolean, usual, reasons}, scope);
		if (guess?.leader !== undefined) {
			this.record({...query, kind: 'role', assumed: guess.leader});
		}

		// Earlier guesses have left no way round the part that is broken.
		const broken = guess ? undefined : undefinedIn(term);
		if (broken) {
			throw broken.toError();
		}

		return guess ?? {truth: usual, isImplied: false, narrowed: []};
	}

	/** Makes the user's answer bind later guesses. */
	accept({at, unknown}: OpenAssumption, term: Term, truth: boolean, scope: VariableScope): void {
		this.guesser ??= new Guesser();
		if (!this.guesser.accept({term, truth}, scope)) {
			scope.viewpoint.world.program.warn({
				message: `The answer for this line goes against what is known of ${unknown.subject}.`,
				at,
				hint: 'Give the value itself with --result or --fact, and every line will agree.',
			});
		}
	}

	/** Makes another's assumptions its own. */
	adopt({made, guesser}: Assumptions): void {
		for (const assumption of made) {
			this.record(assumption);
		}

		for (const [name, narrowed] of guesser?.narrowed ?? []) {
			this.guesser ??= new Guesser();
			this.guesser.narrowed.set(name, narrowed);
		}
	}

	/** Takes back its guesses, for a task that is worked out again. */
	takeBack(): void {
		this.made.splice(0, Infinity, ...this.made.filter(({kind}) => kind === 'keyword'));
		this.guesser = undefined;
	}

	/** Runs `work` with environment variables left unknown, even those that have a default. */
	withoutDefaults<Result>(work: () => Result): Result {
		const {takesDefaults} = this;
		this.takesDefaults = false;
		try {
			return work();
		} finally {
			this.takesDefaults = takesDefaults;
		}
	}

	/** Renders a keyword. If the user has answered it, it stays unknown for the answer to apply. */
	renderAnswerable<Result>(
		at: Position | undefined,
		scope: VariableScope,
		render: () => Result,
	): Result {
		const {answers} = scope.viewpoint.world.program;
		const answer = at && answers.peek({kind: 'keyword', at, expression: ''}, scope, this.task);
		return answer === undefined ? render() : this.withoutDefaults(render);
	}

	/** The text of an environment variable that has a default: empty, unless the run needs it set. */
	environmentValue(
		variable: Unknown,
		where: Position | undefined,
		scope: VariableScope,
	): string | undefined {
		if (!this.takesDefaults) {
			return undefined;
		}

		const at = where ?? this.task?.at ?? this.play.at;
		const query = {kind: 'env', at, expression: variable.subject, unknown: variable} as const;
		const answer = scope.viewpoint.world.program.answers.toAssumption(query, scope);
		if (answer !== undefined) {
			const text = toText(fromJson(answer));
			this.accept(query, equalTo(variable, text), true, scope);
			return text;
		}

		const {truth: isSet, isImplied} = this.guess(query, variable.term, {usual: false}, scope);
		if (!isSet) {
			this.record({...query, assumed: '', isImplied: isImplied || undefined});
		}

		return isSet ? undefined : '';
	}

	private reasonsAhead(
		{kind, expression}: OpenAssumption,
		term: Term,
		scope: VariableScope,
	): Reason[] {
		const {play, task} = this;
		const leaves = leavesOf(term);
		const names = leaves.flatMap(({name}) => name ?? variablesIn(expression));
		const sorted = [...new Set(names.map(name => factName(name)))].sort();
		const tasks = tasksAhead(scope.viewpoint.world.program.project, play, task, sorted);
		const hostsInQuestion = () => {
			const owners = ownersOf(leaves);
			return owners.length > 0 ? owners : [scope.get('inventory_hostname') ?? null];
		};

		const standpoint = {play, task, scope, hasResult: readsResult.has(kind), hostsInQuestion};
		return this.withoutDefaults(() => new LookAhead(standpoint).reasonsFrom(tasks));
	}
}
