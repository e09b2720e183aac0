import {Callable, type Datum, isEntries, isItems, kindOf} from '../datum.js';
import {Pending, resolve} from '../lazy.js';
import {type Builtins, type Call, builtinNamed, callerOf} from '../signature.js';
import {LazyDict} from '../values.js';
import {changingMethods, dictMethods, listMethods} from './container-methods.js';
import {stringMethods} from './string-methods.js';

export type MethodFinder = (subject: Datum) => Callable | undefined;

/** Finds the method of that name on whatever it is given. Undefined if no type has one. */
export function methodFinder(name: string): MethodFinder | undefined {
	const callIn = (methods: Builtins): Call | undefined => {
		const builtin = builtinNamed(methods, name);
		return builtin && callerOf(name, builtin);
	};

	const [onString, onList, onDict] = [stringMethods, listMethods, dictMethods].map(methods =>
		callIn(methods),
	);
	const changes = changingMethods.has(name);
	const staysPending = name === 'get' || name === 'keys';

	function callFor(subject: Datum): Call | undefined {
		if (isItems(subject)) {
			return changes && kindOf(subject) !== 'list' ? undefined : onList;
		}

		if (isEntries(subject) || (subject instanceof LazyDict && !changes)) {
			return onDict;
		}

		return typeof subject === 'string' ? onString : undefined;
	}

	return (
		(onString ?? onList ?? onDict) &&
		(subject => {
			const call = callFor(subject instanceof Pending ? subject.container : subject);
			return (
				call &&
				new Callable('method', (positional, named) =>
					call(staysPending ? subject : resolve(subject), positional, named),
				)
			);
		})
	);
}
