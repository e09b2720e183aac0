import {type Datum, type Items, fail} from '../datum.js';
import {compare, comparisons} from '../python/compare.js';
import {textOf} from '../python/text.js';
import {isTruthy} from '../python/types.js';
import {type Builtins, aliases, define} from '../signature.js';

/** Gives a list that sorts as the version does, or undefined if the text is no such version. */
type Scheme = (text: string) => Items | undefined;

const isDigits = (text: string) => /^\d+$/.test(text);
const numbersFirst = (part: string): Items => (isDigits(part) ? [0, Number(part)] : [1, part]);

/**
A number and a word at the same place cannot be compared, and that is an error in Ansible too.
*/
const loose: Scheme = text =>
	text
		.split(/(\d+|[a-z]+|\.)/)
		.filter(part => part !== '' && part !== '.')
		.map(part => (isDigits(part) ? Number(part) : part));

const strict: Scheme = text => {
	const [whole, major, minor, patch = 0, stage = 'z', serial = 0] =
		/^(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?$/.exec(text) ?? [];
	return whole === undefined
		? undefined
		: [Number(major), Number(minor), Number(patch), stage, Number(serial)];
};

const semantic: Scheme = text => {
	const [, core, prerelease] =
		/^((?:(?:0|[1-9]\d*)\.){2}(?:0|[1-9]\d*))(?:-([\da-z.-]+))?(?:\+[\da-z.-]+)?$/i.exec(text) ??
		[];
	return core === undefined
		? undefined
		: [
				core.split('.').map(Number),
				prerelease === undefined,
				prerelease?.split('.').map(part => numbersFirst(part)) ?? [],
			];
};

const pep440Pattern = new RegExp(
	[
		String.raw`^v?(?:(?<epoch>\d+)!)?(?<release>\d+(?:\.\d+)*)`,
		String.raw`(?:[-_.]?(?<stage>alpha|a|beta|b|preview|pre|c|rc)[-_.]?(?<serial>\d*))?`,
		String.raw`(?:(?:-(?=\d)|[-_.]?(?:post|rev|r)[-_.]?)(?<post>\d*))?`,
		String.raw`(?:[-_.]?dev[-_.]?(?<development>\d*))?`,
		String.raw`(?:\+(?<local>[a-z\d]+(?:[-_.][a-z\d]+)*))?$`,
	].join(''),
);

const pep440: Scheme = text => {
	const {
		epoch = 0,
		release,
		stage,
		serial = 0,
		post,
		development,
		local,
	} = pep440Pattern.exec(text.trim().toLowerCase())?.groups ?? {};
	if (release === undefined) {
		return undefined;
	}

	const numbers = release.split('.').map(Number);
	const finalStage = post === undefined && development !== undefined ? '' : 'z';
	return [
		Number(epoch),
		numbers.slice(0, numbers.findLastIndex(Boolean) + 1),
		[stage?.charAt(0).replace(/[pr]/, 'c') ?? finalStage, Number(serial)],
		Number(post ?? -1),
		[development === undefined, Number(development ?? 0)],
		local?.split(/[-_.]/).map(part => (isDigits(part) ? [1, Number(part)] : [0, part])) ?? [],
	];
};

const schemes = new Map<Datum, Scheme>([
	['loose', loose],
	['strict', strict],
	['semver', semantic],
	['semantic', semantic],
	['pep440', pep440],
]);

const spellings = [
	['==', '=', 'eq'],
	['!=', '<>', 'ne'],
	['<', 'lt'],
	['<=', 'le'],
	['>', 'gt'],
	['>=', 'ge'],
] as const;
const operators = new Map<Datum, keyof typeof comparisons>(
	spellings.flatMap(names => names.map(name => [name, names[0]] as const)),
);

function version(
	value: Datum,
	other: Datum,
	operator: Datum = 'eq',
	...[isStrict = null, type = null]: Datum[]
): Datum {
	if (isStrict !== null && type !== null) {
		fail("Cannot specify both 'strict' and 'version_type'");
	}

	const scheme =
		schemes.get(isTruthy(isStrict) ? 'strict' : (type ?? 'loose')) ??
		fail(`Invalid version type '${textOf(type)}'`);
	const parse = (written: Datum) =>
		isTruthy(written)
			? (scheme(textOf(written)) ?? fail(`Invalid version '${textOf(written)}'`))
			: fail('A version to compare cannot be empty');
	const [a, b] = [parse(value), parse(other)];
	// An order is asked for even by `==`, so that what cannot be ordered fails there too.
	return comparisons[
		operators.get(operator) ?? fail(`Invalid operator '${textOf(operator)}' for a version`)
	](compare(a, b), 0);
}

export const versionTests: Builtins = aliases(
	'version version_compare',
	define('version operator? strict? version_type?', version),
);
