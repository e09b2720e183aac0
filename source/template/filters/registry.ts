import {builtinPlugin, foreignPlugin} from '../plugin-names.js';
import {
	type Builtin, type Builtins, type Call, callerOf,
} from '../signature.js';
import {combinationFilters} from './combinations.js';
import {dictFilters} from './dicts.js';
import {listFilters} from './lists.js';
import {logicFilters} from './logic.js';
import {mappingFilters} from './mapping.js';
import {numberFilters} from './numbers.js';
import {regexFilters, regexTests} from './regex.js';
import {resultTests} from './result-tests.js';
import {textFilters} from './text.js';
import {valueTests} from './value-tests.js';

type Kind = 'filter' | 'test';

const builtins: Readonly<Record<Kind, Builtins>> = {
	filter: {
		...combinationFilters,
		...dictFilters,
		...listFilters,
		...logicFilters,
		...mappingFilters(pluginCaller),
		...numberFilters,
		...regexFilters,
		...textFilters,
	},
	test: {
		...regexTests,
		...resultTests,
		...valueTests(pluginNamed),
	},
};

export function pluginNamed(kind: Kind, name: string): Builtin | undefined {
	return builtinPlugin(builtins[kind], name);
}

/** Fails if no such filter or test can exist. */
export function checkPlugin(kind: Kind, name: string): void {
	foreignPlugin(kind, name, builtins[kind]);
}

export function pluginCaller(kind: Kind, name: string): Call {
	const builtin = pluginNamed(kind, name);
	return builtin ? callerOf(name, builtin) : () => foreignPlugin(kind, name, builtins[kind]);
}
