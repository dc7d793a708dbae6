# Times one R tool on one job: Rscript worker.R JOB.json RESULT.json
files <- commandArgs(trailingOnly = TRUE)
job <- jsonlite::read_json(files[1])
tables <- lapply(job$tables, read.csv)
formula <- as.formula(job$formula)
package <- sub("clmm", "ordinal", sub("_.*", "", job$tool))
suppressMessages(library(package, character.only = TRUE))

loglik <- function(model) list(loglik = as.numeric(logLik(model)))
lme4_with <- function(...) {
  if (all.vars(formula)[1] == "score") {
    control <- lmerControl(calc.derivs = FALSE)
    return(function(survey) loglik(lmer(formula, survey, REML = FALSE, control = control)))
  }
  control <- glmerControl(..., calc.derivs = FALSE)
  function(survey) loglik(glmer(formula, survey, binomial, control = control))
}

as_factors <- function(survey) {
  transform(type.convert(survey, as.is = FALSE), rating = ordered(rating))
}

stan_states <- function(survey, frame) {
  # The priors apply to standardised predictors, as poststrat's do.
  slopes <- all.vars(lme4::nobars(formula))[-1]
  scaled <- scale(survey[slopes])
  survey[slopes] <- scaled
  frame[slopes] <- scale(frame[slopes], attr(scaled, "scaled:center"), attr(scaled, "scaled:scale"))
  model <- stan_glmer(
    formula, survey, binomial,
    prior = normal(0, 2.5, autoscale = FALSE), prior_intercept = normal(0, 2.5, autoscale = FALSE),
    prior_covariance = decov(shape = 1, scale = 1),
    chains = 4, iter = job$stan_iterations, cores = 1, seed = 1, refresh = 0
  )
  draws <- as.matrix(model)
  linear <- draws[, c("(Intercept)", slopes)] %*% t(cbind(1, frame[slopes]))
  # posterior_epred would share one draw between all the unseen levels of a term.
  for (bar in lme4::findbars(formula)) {
    term <- deparse(bar[[3]])
    level <- do.call(paste, c(frame[all.vars(bar)], sep = ":"))
    columns <- sprintf("b[(Intercept) %s:%s]", term, gsub(" ", "_", level))
    unseen <- setdiff(columns, colnames(draws))
    stopifnot(length(unseen) < length(unique(columns)))
    sds <- sqrt(draws[, sprintf("Sigma[%s:(Intercept),(Intercept)]", term)])
    fresh <- matrix(rnorm(nrow(draws) * length(unseen), 0, sds), nrow(draws))
    colnames(fresh) <- unseen
    linear <- linear + cbind(draws, fresh)[, columns]
  }
  states <- rowsum(t(plogis(linear)) * frame$n, frame$state) / c(rowsum(frame$n, frame$state))
  list(states = list(
    state = rownames(states), estimate = rowMeans(states), sd = apply(states, 1, sd),
    lower = apply(states, 1, quantile, 0.05), upper = apply(states, 1, quantile, 0.95)
  ))
}

run <- switch(job$tool,
  lme4 = lme4_with(),
  lme4_nloptwrap = lme4_with(optimizer = "nloptwrap"),
  glmmTMB = function(survey) loglik(glmmTMB(formula, survey, binomial, se = FALSE)),
  clmm = function(survey) {
    loglik(clmm(formula, as_factors(survey), Hess = FALSE))
  },
  rstanarm = stan_states
)
timed <- function() {
  seconds <- system.time(answer <- do.call(run, tables))[["elapsed"]]
  c(answer, seconds = seconds)
}

set.seed(1)
result <- timed()
if (result$seconds < job$quick_seconds) {
  result$seconds <- median(replicate(job$repeats, timed()$seconds))
}
jsonlite::write_json(result, files[2], auto_unbox = TRUE, digits = NA)
