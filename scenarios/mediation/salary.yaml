description: A worker and a company settle a salary and a travel refund (the case study of Oliva et al.)
# The arguments are the paper's, completed with the rules that it leaves out. The values are ours.
issues:
  salary: [900, 1000, 1200]
  refund: [yes]
parties:
  alpha:
    reservation: 0.3
    values:
      salary: { 900: 0.1, 1000: 0.45, 1200: 0.75 }
      refund: { yes: 0.25 }
    arguments:
      argWsalary:
        beliefs:
          - company(near)
          - evaluate(near, 1000)
          - salary(X) <- company(Distance), evaluate(Distance, X)
        conclusions: salary(1000)
      argWprevious:
        beliefs:
          - company(faraway)
          - evaluate(faraway, 1200)
          - salary(X) <- company(Distance), evaluate(Distance, X)
        conclusions: salary(1200)
      argWfaraway:
        beliefs:
          - myhome(roma)
          - company(faraway) <- myhome(roma)
        inference: MP
        conclusions: company(faraway)
      argWnational:
        beliefs:
          - position(employee)
          - contract(national, employee, 1000)
          - salary(X) <- position(N), contract(national, N, X)
        conclusions: salary(1000)
  beta:
    reservation: 0.3
    values:
      salary: { 900: 1, 1000: 0.75, 1200: 0.2 }
      refund: { yes: -0.1 }
    arguments:
      argCall:
        beliefs:
          - employee(newWorker, 1000)
          - salary(X) <- employee(N, X)
        inference: MP
        conclusions: salary(1000)
      argCrefund:
        beliefs:
          - company(faraway)
          - salary(1000)
          - evaluate(faraway, 1000, refund(yes))
          - refund(X) <- company(D), salary(S), evaluate(D, S, refund(X))
        conclusions: refund(yes)
      argCproposal:
        beliefs:
          - contract(learner)
          - salary(900) <- contract(learner)
        inference: MP
        conclusions: salary(900)
