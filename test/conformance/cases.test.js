import {describe, expect, test} from 'vitest';
import {caseFiles, readCases} from '../../tools/conformance/case.js';
import {differenceBetween} from '../../tools/conformance/compare.js';
import {runRollscope} from '../../tools/conformance/run-rollscope.js';

describe.each(caseFiles())('%s', file => {
	test.each(readCases(file).map(each => [each.name, each]))(
		'%s agrees with ansible-core',
		async (_, each) => {
			expect(differenceBetween(each, each.expect, await runRollscope(each))).toBeUndefined();
		},
	);
});
