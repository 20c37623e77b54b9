export { applyRules, type RuleEdit } from './apply';
export { generalise, mergeEqual } from './learn/generalise';
export { learnRules, type MendedFile } from './learn/learn';
export { fixedWordsOf, matchMessage } from './message';
export { fitsError, matchAt } from './place';
export { identityOf, isRuleSite, parseRule, renderRule, type Rule } from './rule';
