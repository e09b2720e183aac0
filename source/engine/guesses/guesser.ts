import {cached} from '../../base/cached.js';
import type {Project} from '../../project/project.js';
import {identityKey} from '../../template/symbolic/constants.js';
import {
	canHold,
	decide,
	solvableForm,
	type Known,
	type Question,
	type Verdict,
	type Wish,
} from '../../template/symbolic/decide.js';
import type {Narrowed} from '../../template/symbolic/narrowed.js';
import {
	type Leaf,
	type Term,
	changeOwner,
	controller,
	leavesOf,
} from '../../template/symbolic/term.js';
import type {List} from '../../template/values.js';
import type {Program} from '../run/program.js';
import type {VariableScope} from '../variables/scope.js';
import {merged, type Reason} from './reasons.js';
import {guessVariable, isHostVariable} from './store.js';
import {weigh, type Priorities} from './weigh-reasons.js';

export type GuessedTruth = Verdict & {
	/** Earlier guesses left no choice. */
	readonly isImplied: boolean;
	/** The host that was taken for the leader, if the guess sorts hosts into roles. */
	readonly leader?: string;
};

export type GuessRequest = Question & {
	/** What it is taken as when nothing speaks for either way. */
	readonly usual: boolean;
	readonly reasons: () => readonly Reason[];
};

/** Results by all that they depend on. Hosts that differ only in other ways share them. */
type Caches = {
	readonly isImplied: Map<string, boolean>;
	readonly priorities: Map<string, Priorities>;
	readonly verdicts: Map<string, Verdict | null>;
};

const caches = new WeakMap<Project, Caches>();
const mostCached = 20_000;

function remember<Result>(cache: Map<string, Result>, key: string, compute: () => Result): Result {
	if (cache.size >= mostCached) {
		cache.clear();
	}

	return cached(cache, key, compute);
}

const keyOfKnown = (known: Known) => [...known.values()].map(each => identityKey(each)).join('');

/** Makes the guesses of one evaluation, each in agreement with all that came before it. */
export class Guesser {
	/** What these guesses have added to the world's, by pseudo-variable. */
	readonly narrowed = new Map<string, Narrowed>();

	/** Undefined if the question is an error whatever the unknowns are. */
	guess(request: GuessRequest, scope: VariableScope): GuessedTruth | undefined {
		const {world} = scope.viewpoint;
		const {isImplied, priorities} = cachesOf(world.program);
		const raw = ownTerm(request.term, scope);
		const term = solvableForm(raw);
		const question = {term, needsBoolean: request.needsBoolean};
		const known = this.knownOf([term], scope);
		const hasNoChoice = () => [true, false].some(truth => !canHold([{term, truth}], known));
		if (known.size > 0 && remember(isImplied, term.key + keyOfKnown(known), hasNoChoice)) {
			const verdict = this.decide(question, [], '', scope);
			return verdict && {...verdict, isImplied: true};
		}

		const reasons = merged(request.reasons()).map(reason => ({
			...reason,
			term: ownTerm(reason.term, scope),
		}));
		const keys = reasons.map(
			({kind, truth, weight, term}) => `${kind}${truth}${weight}${term.key}`,
		);
		const ranked = remember(priorities, [raw.key, request.usual, ...keys].join('\n'), () =>
			weigh({term: raw, truth: request.usual}, reasons, world.program.project.inventory),
		);
		const leader = ranked.claims.length > 0 ? leaderIn(scope) : undefined;
		const roles = ranked.claims.map(({term, truth, host}) => {
			const isLeader =
				host === undefined ? scope.get(isHostVariable(leader ?? '')) : host === leader;
			return {term, truth: truth === isLeader};
		});
		const key = identityKey(ranked) + roles.map(({truth}) => Number(truth)).join('');
		const verdict = this.decide(question, [...ranked.strong, ...roles, ...ranked.weak], key, scope);
		return verdict && {...verdict, isImplied: false, leader};
	}

	/**
	 * Binds the unknowns to what the user has said. If that goes against what was taken before, it
	 * replaces that, and the result is false.
	 */
	accept({term: written, truth}: Wish, scope: VariableScope): boolean {
		const term = solvableForm(ownTerm(written, scope));
		const question = {term, needsBoolean: false};
		const known = this.knownOf([term], scope);
		const agrees = canHold([{term, truth}], known);
		const verdict = decide(question, [{term, truth}], agrees ? known : new Map());
		this.keep(verdict?.truth === truth ? verdict : undefined);
		return agrees;
	}

	private knownOf(terms: readonly Term[], scope: VariableScope): Known {
		const known = new Map<string, Narrowed>();
		for (const leaf of terms.flatMap(term => leavesOf(term))) {
			const name = guessVariable(leaf);
			const narrowed = this.narrowed.get(name) ?? (scope.defined(name) as Narrowed | undefined);
			if (narrowed) {
				known.set(leaf.identity, narrowed);
			}
		}

		return known;
	}

	/** `key` stands for the wishes. */
	private decide(
		question: Question,
		wishes: readonly Wish[],
		key: string,
		scope: VariableScope,
	): Verdict | undefined {
		const {term, needsBoolean} = question;
		const known = this.knownOf([term, ...wishes.map(wish => wish.term)], scope);
		const {verdicts} = cachesOf(scope.viewpoint.world.program);
		const whole = [term.key, needsBoolean, key, keyOfKnown(known)].join('\n');
		const verdict = remember(verdicts, whole, () => decide(question, wishes, known) ?? null);
		this.keep(verdict ?? undefined);
		return verdict ?? undefined;
	}

	private keep(verdict: Verdict | undefined): void {
		for (const each of verdict?.narrowed ?? []) {
			this.narrowed.set(guessVariable(each.leaf), each);
		}
	}
}

const cachesOf = ({project}: Program): Caches =>
	cached(caches, project, () => ({
		isImplied: new Map(),
		priorities: new Map(),
		verdicts: new Map(),
	}));

/** The first host of the play leads. */
const leaderIn = (scope: VariableScope) =>
	(scope.get('ansible_play_hosts_all') as List | undefined)?.[0] as string | undefined;

export const ownersOf = (leaves: readonly Leaf[]): string[] =>
	leaves.flatMap(({owner}) => (owner === undefined || owner === controller ? [] : owner));

/** What a host reads of itself through `hostvars` is the same unknown as its own variable. */
function ownTerm(term: Term, scope: VariableScope): Term {
	const self = ownersOf(leavesOf(term)).find(owner => scope.defined(isHostVariable(owner)));
	return self === undefined ? term : changeOwner(term, self, undefined);
}
