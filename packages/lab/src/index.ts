export { addScenario } from './compare/add';
export { compare, type CompareRequest } from './compare/compare';
export { scenarioSchema } from './compare/scenario';
export { renderStandings } from './compare/standings';
export { proveScenarios } from './compare/stage';
export { advise, renderAdvice } from './advise/advise';
export { writeReport } from './report/write';
export { examine } from './doctor';
