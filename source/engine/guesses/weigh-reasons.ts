import type {Inventory} from '../../project/project.js';
import {solvableForm, type Wish} from '../../template/symbolic/decide.js';
import {anyOf} from '../../template/symbolic/logic.js';
import {type Term, leavesOf, readsFailure} from '../../template/symbolic/term.js';
import {defaultWishes, existenceWishes, healthWishes} from './healthy-results.js';
import {merged, type Reason} from './reasons.js';
import {claimsAmong, type Claim} from './leader-and-followers.js';

/** Wishes, the strongest first. Claims to a role come between the two lists. */
export type Priorities = {
	readonly strong: readonly Wish[];
	readonly claims: readonly Claim[];
	readonly weak: readonly Wish[];
};

const identitiesIn = (term: Term) => leavesOf(term).map(leaf => leaf.identity);

/** The reasons that share an unknown with the question, directly or through one another. */
function bearingOn(question: Term, reasons: readonly Reason[]): Reason[] {
	const identities = new Set(identitiesIn(question));
	const linked = new Set<Reason>();
	for (let before = -1; before < linked.size;) {
		before = linked.size;
		for (const reason of reasons) {
			const own = linked.has(reason) ? [] : identitiesIn(reason.term);
			if (own.some(identity => identities.has(identity))) {
				linked.add(reason);
				for (const identity of own) {
					identities.add(identity);
				}
			}
		}
	}

	return reasons.filter(reason => linked.has(reason));
}

/** The conditions under which most work is done come first. A failed result earns no work. */
function byWork(reasons: readonly Reason[], terms: readonly Term[]): Wish[] {
	const tieBreakers = distinct(terms.flatMap(term => existenceWishes(term))).map(
		wish => ({...wish, kind: 'work', weight: 0.5}) as const,
	);
	return merged([...reasons, ...tieBreakers])
		.filter(({term}) => !readsFailure(term))
		.sort((a, b) => b.weight! - a.weight!);
}

const distinct = <Each extends Wish>(wishes: readonly Each[]): Each[] => [
	...new Map(wishes.map(wish => [`${wish.truth} ${wish.term.key}`, wish])).values(),
];

const solvable = <Each extends Wish>(wish: Each): Each => ({
	...wish,
	term: solvableForm(wish.term),
});

/** Puts all that speaks for one answer or the other in order. `usual` is the last resort. */
export function weigh(usual: Wish, all: readonly Reason[], inventory: Inventory): Priorities {
	const reasons = bearingOn(usual.term, all);
	const ofKind = (kind: Reason['kind']) => reasons.filter(reason => reason.kind === kind);
	const terms = distinct([usual, ...reasons]).map(({term}) => term);
	const returns = ofKind('return');
	const healthyReturns = returns.filter(({truth}) => truth).map(({term}) => term);
	const weak = [
		...ofKind('distant abort'),
		...terms.flatMap(term => defaultWishes(term)),
		// One way back into service is enough: the others may belong to a rollback.
		...(healthyReturns.length > 0 ? [{term: anyOf(healthyReturns), truth: true}] : []),
		...ofKind('health'),
		...terms.flatMap(term => healthWishes(term)),
		...returns.filter(({truth}) => !truth),
		...byWork(ofKind('work'), terms),
		usual,
	];
	return {
		strong: distinct([...ofKind('answer'), ...ofKind('abort')]).map(wish => solvable(wish)),
		claims: claimsAmong(reasons, inventory, solvable),
		weak: distinct(weak).map(wish => solvable(wish)),
	};
}
